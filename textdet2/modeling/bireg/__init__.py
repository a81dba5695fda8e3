"""BiReg: text detection by bidirectional regression from each word's border."""

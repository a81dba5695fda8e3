"""The built-in text: everyday English, and the shapes of prices, dates, codes and addresses."""

# ruff: noqa: SIM905

_GRAMMAR = """
a about after all also an and any are as at be been before but by can do each for from get go has
have he her here his how I if in into is it it's its may me more most must my no not now of off on
one only or other our out over per she so some than that the their them then there these they this
to two under up us use was we were what when where which who will with without you your don't
"""
_SIGNS = """
access account address admission airport amount apartments art auto avenue baby bakery balance bank
bar beach beauty beer best bicycle big black blue book box brand bread breakfast bridge building
burger bus business buy cafe call cancel car card care cash caution centre change check cheese
chicken children chocolate church cinema city class classic clinic closed club code coffee cold
college company contact copy corner country county court cream credit customer daily danger date day
deal delivery dental department description design details discount door download drink drive due
east edit electric email emergency energy enjoy enter entrance equipment exit express extra family
farm fashion fast fax file fine fire first fish floor food form free fresh Friday front fuel garden
gas general gift gold good grand great green grill group guest hair hall happy health help high hill
home hospital hot hotel hours house ice information inn international invoice island item jazz
jewellery join juice junction keep key king kitchen lake lane large left level library life light
limited line liquor little live local login London lounge love lunch made mail main mall market
medical member menu message method mobile model Monday money month motor museum music name national
natural new news next night north note notice number offer office old online open order organic
original outlet oxygen page paid park parking payment people pharmacy phone photo pizza place plaza
please police post power premium price print private product project public quality quantity queen
quick rate receipt red reference rent repair report research reserved restaurant return right river
road room royal safety sale salon Saturday save school search section security select service
settings share shoes shop show sign signature size slow small south spa special sports square staff
star start state station status stop store street studio style subject subtotal Sunday super supply
system table tax taxi tea team terms thank theatre ticket time today total tour town trade traffic
travel type union unit university update valley value view village visit walk warning water way week
welcome west white wine women work world year yellow York zero zone zoo
"""
ENGLISH = _GRAMMAR.split() * 2 + _SIGNS.split()

GREEK = "αβγδεζηθθλξπστφψωΓΔΘΛΣΦΨ"  # as in formulas; none is drawn like a Latin letter
SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"

# In a pattern, 9 is any digit, 1 any but zero, + up to three more digits, A a capital, a a small
# letter, W a word and w one in lower case. {name} is one of FIELDS[name]; the rest stands as it is.
PATTERNS = {
    "number": "1 1 19 19 19 199 1+ 1+ 1999 {year} 19999 9999++ 99999999+++ 099 09 1.9 1+.99 0.9+ "
    "1,999 19,999 1,999,999 -1+ {plus}1+ 1% 19% 19.9% -19% (1+) 1. 1) #1+ 1/1 1-1 19-19 1{th} "
    "19{th} 1+{unit} 1.9{unit} 1x 19x19 19° §1+ [19] 1+* <19 >1 =1+ ~19 1:1 No.1+ {roman}",
    "price": "{money}1.99 {money}19.99 {money}1+ {money}1+.00 {money}1,999.99 {money}19 1.99 19.99 "
    "199.99 1.00 19.00 0.99 0.00 1,99 19,99 1+,99{money} 19{money} 1,999.99 -1.99 (19.99) 19¢ "
    "1.999,99 @1.99 {money}1.99/{unit}",
    "measure": "1+{unit} 1.9{unit} .9+{unit} {unit} {unit} {unit} 19{degrees} -1{degrees} ±0.9 ±1+ "
    "1.9{degrees} 1.9±0.9 1+×1+ 1× ×1+ 1{fraction} {fraction} ≤1+ ≥1+ ≈1.9 1‰ 1+% 1.99% 10{power} "
    "m{power} m² cm² m³ µg µg 1+µg × W{power} W™ W® W† 1º 1ª Nº 1+{currency} {currency}1+ 19÷1 ¶1",
    "key": "9 9 9 9 9 9 9 9 9 9 9 9 1 19 A A {plus} {plus} = = = - * # × ÷ %",
    "reading": "1+ 1+ 1+.9 1+.99 0.9+ -1+.9 19:99 1:99 99:99:99 9999+ 099999.9",
    "date": "{day}/{month}/{year} {month}/{day}/99 {year}-{month}-{day} {day}.{month}.{year} "
    "{month}-{day}-99 1/{day}/99 {month}/99 {day}-{mon}-{year} {mon} {mon}. {day}, {year}-{year} "
    "{day}:{minute} {day}:{minute}:{minute} 1:{minute}{am} 1{am} 1{am}-1{am} 1.{minute}{am} "
    "©{year}",
    "code": "199-999-9999 (199) 199-9999 {plus}19 {plus}1999999+++ 1-800-199-9999 199.999.9999 "
    "A1+ AA99 AA-9999 AAA999 1A 1AA A9A 19A AAA-99999+ AA9999999+ 9999-9999-9999 A9A9A9 ****9999 "
    "#09-99 AA/999/99 v1.9.9 1.9.1 199.199.1.19 A. A.A. A.A.A. (a) a) A&A A/A AA AAA AAA AAAA A a "
    "AA19 AAA 999 1AAA999 AA-999-AA 999-AAA A999AA AA999AA 1A9-9999",
    "address": "{www}w.{domain} {www}ww.{domain} w.{domain} {http}w.{domain} {http}w.{domain}/w "
    "w@w.{domain} w.w@w.{domain} w19@w.{domain} @w #W w_w w.{file} w_19.{file} /w/w w?a=19 w=1+ "
    "{http}w.{domain}/w/w-w {http}w.w.{domain}/w?w=1+&a=w /w/w/w.{file} ~/.w/w ../w.{file} w_w_w "
    "w_w_19.{file} W_W _w __w__ w.w.w w::w --w-w -a <w> </w> $w w[1] w(w) w.w@w-w.{domain} "
    "w() C:\\W W-W W-W W/W W&W W's W's WW l'w",
    "syntax": "--w --w --w --w-w --w=w --w=<w> [--w] [-a|--w] -a, -A -aa -- --- w|w w|w|w <w>... "
    "w... W... W… [...] ... ..w ../.. {w,w} {w|w} w[,w] w,w w;w w:w w::w w.w w.W W.W w.w.w w.1.w "
    ".w .w, *.w w.* w-* w_1.9.19-1_{cpu}.{file} {cpu} w-{cpu} v1.19.9 v0.99.1 0x{hex}{hex} "
    "#{hex}{hex}{hex} {hex}{hex}{hex}{hex} w1 w19 a1 a0 A1 \"w\" \"w1\", 'w', '.' w=w w=1+ w==w "
    "w->w w(1) w(); w(w,w) w[a] w[19] [19], [1]. [19]. $w/w $W %a \\a w\\w w/w/ //w /* */ "
    "WW wW wWW W_W_W w__w a{plus}a w&&w !w @w `w` {held}{plus}A {held}{plus}{held}{plus}F1 W:",
    "science": "A{sub}A AA{sub} AaA{sub} A{sub} a{sub} a{sub}, A{sub}A{sub} {greek} {greek} "
    "{greek}, ({greek}) A({greek}) {greek}=1.9 1{greek} {greek}-w {greek}{sub} a(a) (a,a) a=1 "
    "[1,19] [19, 19] (1.9) (1a) 1.9e-09 1.9E{plus}09 w{power} w.{power}",
}
FIELDS = {
    "am": ["am", "pm", "AM", "PM"],
    "day": [f"{day:02}" for day in range(1, 32)],
    "currency": list("₹₺₫€"),
    "degrees": ["°C", "°C", "°F", "°"],
    "fraction": list("½¼¾"),
    "power": list("²²³¹"),
    "domain": "com com com org net edu gov io info co.uk de fr com.au".split(),
    "file": "pdf jpg png txt html py docx csv zip".split(),
    "cpu": "i386 i686 x86 x64 x86_64 amd64 arm64 win32 i18n utf8 sha1 md5 latin1 ipv4 X11".split(),
    "greek": list(GREEK),
    "held": ["Ctrl", "Ctrl", "Alt", "Shift"],
    "hex": [f"{byte:02{case}}" for byte in (*range(256), *[0, 255] * 40) for case in "xX"],
    "sub": list(SUBSCRIPTS + "₂₂₂₂₃₁₀"),
    "http": ["http://", "https://", "https://www."],
    "minute": [f"{minute:02}" for minute in range(60)] + ["00", "30"] * 15,
    "mon": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(),
    "money": list("$$$$€€££¥"),
    "month": [f"{month:02}" for month in range(1, 13)],
    "plus": ["+"],
    "roman": "I II III IV VI VII VIII IX XI XII XX".split(),
    "th": ["th", "th", "st", "nd", "rd", "TH"],
    "unit": "g kg mg ml L oz lb m mm cm km ft V W GB MB h min K µg µm µs µL µF m² cm² km² m³ "
    "cm³ Ω kΩ mg/dL km/h m/s² kWh mAh Hz".split(),
    "www": ["www."],
    "year": [str(year) for year in (*range(1850, 2040), *range(1960, 2030))],
}
PUNCTUATION = (
    *("{}.", "{},") * 8,
    *("{}:", "{}!") * 3,
    *'{}; {}? ({}) ({} {}) {}), "{}" "{} {}" \'{}\' [{}] {}... {}* *{} {}- -{} {}® ¿{} ¡{}'.split(),
    *"«{}» „{}“ “{}” ‘{}’ {}’s {}… {}— •{}".split(),
)
SEPARATORS = "&&&&----––—//||::++===@*××·•••#%<>→←±÷≠«»~$€"
# Letters of the scripts that are most often met beside Latin, the commoner ones repeated. Arabic
# is in its joined forms, since letters are set one by one.
OTHER_SCRIPTS = (
    *["ооооеееаааииинннтттссррввллккммддппууяыьгзбчйхжшюцщэфъіїєґјљњћџ"] * 5,
    *["αααεεοοοιιττννηυσςρπκμλωδγχθφβξζψάέίόήύώ"] * 2,
    *(
        "".join(map(chr, range(first, last, step)))
        for first, last, step in (
            *[(0x4E00, 0x9FA0, 23)] * 2,  # Chinese
            (0x3041, 0x30F6, 1),  # kana
            (0xAC00, 0xD7A0, 28),  # Hangul
            *[(0xFE8D, 0xFEF5, 1)] * 2,  # Arabic
            (0x5D0, 0x5EB, 1),  # Hebrew
            (0x905, 0x93A, 1),  # Devanagari
            (0x995, 0x9A9, 1),  # Bengali
            (0xE01, 0xE2F, 1),  # Thai
            (0x561, 0x587, 1),  # Armenian
            (0x10D0, 0x10F1, 1),  # Georgian
        )
    ),
)

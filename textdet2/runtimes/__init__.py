"""What runs a model: OpenVINO or torch, with export and its cache."""

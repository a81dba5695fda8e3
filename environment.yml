# The CPU environment. docs/install.md has the one for CUDA.
name: textdet2
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - detectron2=0.6=cpu*
  - py-opencv=*=headless*
  - onnx
  - pillow
  - rapidfuzz
  - safetensors
  - scipy
  - shapely>=2.1
  - threadpoolctl
  - timm
  - tqdm
  # To build. `make env` then installs textdet2 with pip, which also brings OpenVINO and AVIF.
  - pip
  - pybind11
  # To check. ONNX Runtime shows that exports do not depend on OpenVINO.
  - mypy=1.20
  - onnxruntime=*=*cpu
  - pytest
  - python-build
  - ruff=0.16
  - scikit-image
  # The extras, and what their tests use. conda-forge's pillow-heif does not go with its
  # Detectron2. The bounds keep pip from replacing conda's Pillow.
  - huggingface_hub
  - pip:
      - av
      - distributed
      - fastapi
      - httpx
      - ocrmypdf>=17
      - pillow<13
      - pillow-heif==1.8.*
      - playwright
      - pypdfium2
      - python-multipart
      - rapidocr==3.10.*
      - uvicorn

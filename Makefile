# `make demo [IMAGE=photo.jpg]` and `make test`. Both first create the environment in .conda/.

ENV := $(CURDIR)/.conda
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) $(MAMBA_EXE) $(CONDA_EXE))
RUN := PATH="$(ENV)/bin:$$PATH" PYTHONNOUSERSITE=1
EXTRAS := cluster,heic,ocrmypdf,pdf,ppocr,serve,torch,video
IMAGE ?= docs/images/demo.jpg

.PHONY: demo test lint env wheel-test gpu-check

demo: env
	@$(RUN) textdet2 spot "$(IMAGE)" --draw output
	@echo "The drawing is in output/." >&2

test: lint
	$(RUN) OMP_NUM_THREADS=1 pytest --numprocesses 2 --dist loadfile

lint: env
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy

# Builds an sdist and, from it, a wheel; installs that elsewhere; and reads a picture with it.
wheel-test: env
	$(RUN) bash .ci/check-wheel

# Runs in the active environment, which must have CUDA: see docs/install.md.
gpu-check:
	python -m pytest tests/ops tests/runtimes/test_device.py
	python tools/gpu_check.py

env: .conda/.installed

.conda/.created: environment.yml
ifeq ($(CONDA),)
	@echo "This needs micromamba, mamba or conda. To get micromamba, run" >&2
	@echo '  "$$SHELL" <(curl -L https://micro.mamba.pm/install.sh)' >&2
	@echo "and open a new shell." >&2
	@exit 1
endif
	CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA)" env \
	  $(if $(wildcard .conda/conda-meta),update,create) --quiet --prefix "$(ENV)" --file $<
	touch $@

.conda/.installed: .conda/.created setup.py pyproject.toml $(wildcard csrc/*)
	$(RUN) python -m pip install --quiet --root-user-action=ignore --group dev --editable ".[$(EXTRAS)]"
	touch $@

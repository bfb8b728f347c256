name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  system:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
        python: ["3.11", "3.14"]
    defaults:
      run:
        shell: bash
    env:
      SDL_AUDIODRIVER: dummy
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: The demo, from a fresh clone
        run: python run.py demo
      - name: Put its environment on PATH
        run: |
          python -c "import os; print(os.path.abspath('.venv/' + ('Scripts' if os.name == 'nt' else 'bin')))" >>"$GITHUB_PATH"
      - run: python -m pip install pytest pyinstaller
      - run: agr doctor
      - name: The tests that every system runs
        run: xargs python -m pytest -q <.ci/portable-tests.txt
      - uses: actions/upload-artifact@v4
        with:
          name: demo-${{ matrix.os }}-${{ matrix.python }}
          path: agr-demo

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.14"
      - run: pip install -c tests/constraints.txt ruff uv
      - run: ruff check . && ruff format --check .
      - run: .ci/wheels

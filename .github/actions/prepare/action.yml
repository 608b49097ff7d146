name: Prepare
description: Python, and on Linux the libraries that Qt needs.
inputs:
  python:
    description: Its version
    required: true
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python }}
        check-latest: true
    - if: runner.os == 'Linux'
      shell: bash
      run: |
        missing=$(cd mlexplorer/cli && python -c "import system_libraries as s; print(*s.missing_packages(x11=True))")
        sudo apt-get update -qq
        sudo apt-get install -y -qq fonts-dejavu-core desktop-file-utils shared-mime-info libglib2.0-bin $missing

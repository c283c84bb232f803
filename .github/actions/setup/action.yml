name: Set up kuberepro
description: Installs kuberepro and tox, and restores a cache of kuberepro's downloads.
inputs:
  downloads:
    description: The name of the cache to restore, or none
    default: tools
  save:
    description: Whether this job fills that cache. GitHub keeps 10 GB for a repository, so each cache has one such job
    default: "false"
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
        cache: pip
    # It starts empty when the pins change, so that versions which are no longer used drop out.
    - if: inputs.save == 'true'
      uses: actions/cache@v5
      with:
        path: ~/.cache/kuberepro/downloads
        key: downloads-${{ inputs.downloads }}-${{ hashFiles('clusters/**', 'scenarios/**/scenario.yaml', 'harness/**/package-lock.json') }}
    - if: inputs.save != 'true' && inputs.downloads != 'none'
      uses: actions/cache/restore@v5
      with:
        path: ~/.cache/kuberepro/downloads
        key: downloads-${{ inputs.downloads }}-${{ hashFiles('clusters/**', 'scenarios/**/scenario.yaml', 'harness/**/package-lock.json') }}
        restore-keys: downloads-${{ inputs.downloads }}-
    - run: pip install . tox
      shell: bash

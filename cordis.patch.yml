# Mounts the plugin in each dsh profile that the package is added to.
- insert:
    - id: trueup
      name: trueup/dsh

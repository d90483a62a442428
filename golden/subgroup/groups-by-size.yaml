golden_version: 1
derivation: >-
  As in subgroup/groups, whose reasoning does not depend on the size.
results:
  seen:
    all: { count: 0, id_spread: 0, ids: 0 }

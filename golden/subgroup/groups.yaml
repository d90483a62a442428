golden_version: 1
derivation: >-
  Each subgroup has one first lane, so their number is NumSubgroups. SubgroupId is the same across a subgroup, and the
  subgroups' ids are 0 to NumSubgroups - 1. So every difference is zero.
results:
  seen:
    all: { count: 0, id_spread: 0, ids: 0 }

version: 1
expectations:
- reason: The golden is wrong on purpose.
  when:
    driver: llvmpipe
    from: '26'
    below: '27'
    compiler: hlslc
  expect: mismatch
  cases:
  - wrong

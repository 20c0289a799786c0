version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    errcheck:
      # Tables are written to a buffer, whose error is checked when it is flushed.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    # The import rules of docs/architecture.md. Tests may cross them, to set one side against the other.
    depguard:
      rules:
        numerics:
          files: ["**/numerics/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/theory, desc: numerics knows nothing of the paper }
            - { pkg: github.com/spikecheck/spikecheck/golden, desc: numerics knows nothing of the paper }
            - { pkg: github.com/spikecheck/spikecheck/checks, desc: numerics knows nothing of the paper }
            - { pkg: github.com/spikecheck/spikecheck/fuzz, desc: numerics knows nothing of the paper }
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: numerics knows nothing of the paper }
        theory:
          files: ["**/theory/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/golden, desc: imports run one way }
            - { pkg: github.com/spikecheck/spikecheck/checks, desc: imports run one way }
            - { pkg: github.com/spikecheck/spikecheck/fuzz, desc: imports run one way }
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: imports run one way }
        measures:
          files: ["**/theory/model/**", "**/theory/lazy/**", "**/theory/amp/**", "**/theory/posterior/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/theory/replica, desc: what measures never imports what predicts }
            - { pkg: github.com/spikecheck/spikecheck/theory/coupled, desc: what measures never imports what predicts }
            - { pkg: github.com/spikecheck/spikecheck/theory/estimate, desc: what measures never imports what predicts }
        predicts:
          files: ["**/theory/replica/**", "**/theory/coupled/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/theory/model, desc: what predicts never imports what measures }
            - { pkg: github.com/spikecheck/spikecheck/theory/lazy, desc: what predicts never imports what measures }
            - { pkg: github.com/spikecheck/spikecheck/theory/amp, desc: what predicts never imports what measures }
            - { pkg: github.com/spikecheck/spikecheck/theory/posterior, desc: what predicts never imports what measures }
            - { pkg: github.com/spikecheck/spikecheck/theory/estimate, desc: what predicts never imports what measures }
        definitions:
          files: ["**/theory/prior/**", "**/theory/ring/**", "**/theory/spike/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/theory/replica, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/coupled, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/model, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/lazy, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/amp, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/posterior, desc: both sides import this package }
            - { pkg: github.com/spikecheck/spikecheck/theory/estimate, desc: both sides import this package }
        golden:
          files: ["${base-path}/golden/**", "!$test"]
          list-mode: lax
          allow: [github.com/spikecheck/spikecheck/theory/prior/spec, github.com/spikecheck/spikecheck/theory/spike]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/theory, desc: golden values share only the parser with the float64 code }
            - { pkg: github.com/spikecheck/spikecheck/numerics/quadrature, desc: golden values share only the parser with the float64 code }
            - { pkg: github.com/spikecheck/spikecheck/numerics/chebyshev, desc: golden values share only the parser with the float64 code }
            - { pkg: github.com/spikecheck/spikecheck/checks, desc: golden values share only the parser with the float64 code }
            - { pkg: github.com/spikecheck/spikecheck/fuzz, desc: golden values share only the parser with the float64 code }
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: golden values share only the parser with the float64 code }
        checks:
          files: ["**/checks/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/fuzz, desc: imports run one way }
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: imports run one way }
        framework:
          files: ["${base-path}/checks/*.go", "**/checks/report/**", "**/checks/sampling/**", "**/checks/conjecture/**", "**/fuzz/**", "**/cmd/cli/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/checks/paper, desc: it takes any suite and imports none }
        generators:
          files: ["**/fuzz/gen/**", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/checks, desc: any test may import the generators }
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: any test may import the generators }
            - { pkg: github.com/spikecheck/spikecheck/fuzz$, desc: any test may import the generators }
        fuzz:
          files: ["**/fuzz/*.go", "!$test"]
          deny:
            - { pkg: github.com/spikecheck/spikecheck/cmd, desc: imports run one way }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

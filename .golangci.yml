version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - nolintlint
    - unconvert
  settings:
    depguard:
      rules:
        # The student side stands alone.
        student:
          files: ["**/internal/student/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal/cli
            - pkg: github.com/cribbook/crib/internal/author
            - pkg: github.com/cribbook/crib/internal/class
        # The author side stands alone.
        author:
          files: ["**/internal/author/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal/cli
            - pkg: github.com/cribbook/crib/internal/student
            - pkg: github.com/cribbook/crib/internal/class
        # The class side stands alone.
        class:
          files: ["**/internal/class/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal/cli
            - pkg: github.com/cribbook/crib/internal/student
            - pkg: github.com/cribbook/crib/internal/author
        # What the three share imports none of them.
        shared:
          files: ["**/internal/**", "!**/internal/cli/**", "!**/internal/student/**", "!**/internal/author/**", "!**/internal/class/**", "!**/internal/bench/**", "!**/internal/acceptance/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal/cli
            - pkg: github.com/cribbook/crib/internal/student
            - pkg: github.com/cribbook/crib/internal/author
            - pkg: github.com/cribbook/crib/internal/class
        # A notebook has pkg alone.
        library:
          files: ["**/pkg/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal
        # Only show displays.
        display:
          files: ["**/pkg/**", "!**/pkg/show/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/pkg/show
            - pkg: github.com/janpfeifer/gonb
            - pkg: gonum.org/v1/plot
        # The mathematics knows nothing of exercises.
        mathematics:
          files: ["**/pkg/**", "!**/pkg/show/**", "!**/pkg/check/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/pkg/check
        # It does not build on Windows.
        portable:
          files: ["$all", "!**/internal/whole/**"]
          deny:
            - pkg: github.com/google/renameio
              desc: use internal/whole
        # Test tools stay in tests.
        product:
          files: ["$all", "!**/internal/testkit/**", "!$test"]
          deny:
            - pkg: github.com/cribbook/crib/internal/testkit
            - pkg: github.com/chromedp
  exclusions:
    presets:
      - std-error-handling
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

version: 2
project_name: ccmux
before:
  hooks: [scripts/package-extras]
snapshot:
  version_template: "{{ .Version }}+{{ .Timestamp }}"
builds:
  - main: ./cmd/ccmux
    binary: bin/ccmux # where ccmux.tmux looks for it
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Env.CCMUX_VERSION }}"]
archives:
  - name_template: "ccmux_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: ccmux
    files:
      - ccmux.tmux
      - README.md
      - CHANGELOG.md
      - docs
      - { src: bin/extras/man/*, dst: man }
      - { src: bin/extras/completions/*, dst: completions }
nfpms:
  - formats: [deb]
    file_name_template: "ccmux_{{ .Arch }}"
    description: A tmux sidebar and picker for coding agents in git worktrees
    maintainer: ccmux maintainers
    section: devel
    dependencies: ["tmux (>= 3.2)", "git (>= 1:2.39)"]
    bindir: /usr
    contents:
      - { src: ccmux.tmux, dst: /usr/share/ccmux/ccmux.tmux }
      - { src: docs, dst: /usr/share/doc/ccmux, type: tree }
      - { src: bin/extras/man/*, dst: /usr/share/man/man1/ }
      - { src: bin/extras/completions/ccmux.bash, dst: /usr/share/bash-completion/completions/ccmux }
      - { src: bin/extras/completions/ccmux.zsh, dst: /usr/share/zsh/vendor-completions/_ccmux }
      - { src: bin/extras/completions/ccmux.fish, dst: /usr/share/fish/vendor_completions.d/ccmux.fish }
checksum:
  name_template: checksums.txt
changelog:
  disable: true

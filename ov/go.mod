module github.com/ov-guard/ov/ov

go 1.26.0

require (
	aead.dev/minisign v0.3.0
	filippo.io/age v1.4.0
	github.com/aws/aws-sdk-go-v2 v1.51.2
	github.com/bmatcuk/doublestar/v4 v4.10.9
	github.com/godbus/dbus/v5 v5.2.2
	github.com/gofrs/flock v0.13.2
	github.com/google/go-cmp v0.7.0
	github.com/google/jsonschema-go v0.4.3
	github.com/google/renameio/v2 v2.0.2
	github.com/modelcontextprotocol/go-sdk v1.9.1
	github.com/ohler55/ojg v1.28.9
	github.com/ov-guard/ov/detectors v0.0.0
	github.com/ov-guard/ov/installer v0.0.0
	github.com/ov-guard/ov/runtime v0.0.0
	github.com/ov-guard/ov/shared v0.0.0
	github.com/pelletier/go-toml/v2 v2.4.3
	github.com/rogpeppe/go-internal v1.16.0
	github.com/spf13/cobra v1.10.2
	github.com/zalando/go-keyring v0.2.9
	golang.org/x/crypto v0.55.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
	mvdan.cc/sh/v3 v3.15.0
)

require (
	filippo.io/hpke v0.4.0 // indirect
	github.com/aws/smithy-go v1.32.0 // indirect
	github.com/cpuguy83/go-md2man/v2 v2.0.6 // indirect
	github.com/danieljoos/wincred v1.2.3 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/russross/blackfriday/v2 v2.1.0 // indirect
	github.com/segmentio/asm v1.1.3 // indirect
	github.com/segmentio/encoding v0.5.4 // indirect
	github.com/spf13/pflag v1.0.10 // indirect
	github.com/tidwall/jsonc v0.3.3 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/oauth2 v0.35.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/time v0.15.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace (
	github.com/ov-guard/ov/detectors => ../detectors
	github.com/ov-guard/ov/installer => ../installer
	github.com/ov-guard/ov/runtime => ../runtime
	github.com/ov-guard/ov/shared => ../shared
)

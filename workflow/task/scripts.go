package task

import _ "embed"

// What runs on a remote host is plain sh, since ccmux may not be installed there.
var (
	//go:embed scripts/common.sh
	commonScript string
	//go:embed scripts/reserve.sh
	reserveScript string
	//go:embed scripts/fetch.sh
	fetchScript string
	//go:embed scripts/checkout.sh
	checkoutScript string
	//go:embed scripts/agent.sh
	agentScript string
	//go:embed scripts/wake.sh
	wakeScript string
	//go:embed scripts/survey.sh
	surveyScript string
	//go:embed scripts/stop.sh
	stopScript string
	//go:embed scripts/remove.sh
	removeScript string
	//go:embed scripts/watch.sh
	watchScript string
)

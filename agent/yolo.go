package agent

import "fmt"

// Yolo gives the arguments with which the agent asks for no permission.
func (a Agent) Yolo() ([]string, error) {
	if len(a.YoloArgs) == 0 {
		return nil, fmt.Errorf("ccmux does not know how %s skips its permission prompts; set agents.%[1]s.yoloArgs, or leave out --yolo", a.Name)
	}
	return a.YoloArgs, nil
}

package config

// Task is how tasks are started.
type Task struct {
	BranchPrefix string `toml:"branchPrefix" shared:"yes" doc:"What goes before a task's branch in a repository with an upstream remote. Defaults to your GitHub login."`
	Provider     string `toml:"provider" env:"CCMUX_PROVIDER" doc:"The provider that a bare --remote uses."`
}

// Provider says where a remote task's machine comes from, as a [providers.NAME]
// table. Its commands are whole argument lists, and no shell reads them.
type Provider struct {
	Create []string `toml:"create" doc:"The command that makes the machine {name} for the repository {repo}. Without one, the host is there already."`
	List   []string `toml:"list" doc:"The command that lists the machines."`
	Remove []string `toml:"remove" doc:"The command that destroys the machine {name}."`

	Host      string `toml:"host" env:"CCMUX_{NAME}_HOST" doc:"The ssh destination, in which {name} is the machine's name."`
	HostField string `toml:"hostField" doc:"In place of host: the field that holds the ssh destination, in the JSON that create or list prints."`
	NameField string `toml:"nameField" doc:"The field that holds a machine's name, if create and list print JSON."`

	Dir       string   `toml:"dir" doc:"Where the clone goes, from the home directory there. Defaults to src/{repo}."`
	SSHArgs   []string `toml:"sshArgs" doc:"Options for every ssh connection to the machine."`
	AgentArgs []string `toml:"agentArgs" doc:"Arguments for the agent there. Its interactiveArgs are not sent."`
}

func builtInProviders() map[string]Provider {
	return map[string]Provider{
		"ssh": {Dir: "ccmux/{repo}/{name}"},
		"exedev": {
			Create:    []string{"ssh", "exe.dev", "new", "--name={name}", "--json"},
			List:      []string{"ssh", "exe.dev", "ls", "--json"},
			Remove:    []string{"ssh", "exe.dev", "rm", "{name}"},
			HostField: "ssh_dest",
			NameField: "vm_name",
			// Nobody can have seen the key of a machine that was made a moment ago.
			SSHArgs: []string{"-o", "StrictHostKeyChecking=accept-new"},
		},
		"workspaces": {
			Create: []string{"workspaces", "create", "{name}", "-R", "{repo}", "-y"},
			Remove: []string{"workspaces", "delete", "{name}"},
			Host:   "workspace-{name}",
		},
	}
}

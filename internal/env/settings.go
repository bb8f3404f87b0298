package env

import "path/filepath"

// serverSettings keep the server on loopback, let one Ctrl-C stop it, and keep
// JupyterLab from asking the internet for news, updates and extensions.
const serverSettings = `{
  "ServerApp": {"ip": "127.0.0.1", "allow_root": true, "answer_yes": true},
  "LabApp": {
    "news_url": null,
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly"
  },
  "MappingKernelManager": {"default_kernel_name": "crib"}
}
`

// labDefaults are JupyterLab settings that a student may still change.
const labDefaults = `{
  "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false},
  "@jupyterlab/extensionmanager-extension:plugin": {"enabled": false}
}
`

func configDir(cache string) string { return filepath.Join(cache, "config") }

func writeSettings(cache string) error {
	dir := configDir(cache)
	if err := ensureFile(filepath.Join(dir, "jupyter_server_config.json"), []byte(serverSettings)); err != nil {
		return err
	}
	return ensureFile(filepath.Join(dir, "labconfig", "default_setting_overrides.json"), []byte(labDefaults))
}

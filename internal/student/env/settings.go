package env

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/cribbook/crib/internal/course"
)

// serverSettings let one Ctrl-C stop the server, and keep
// JupyterLab from asking the internet for news, updates and extensions.
// Its terminal is not a login shell, whose profile might take crib off the PATH.
const serverSettings = `{
  "ServerApp": {"allow_root": true, "answer_yes": true,
    "terminado_settings": {"shell_command": ["sh", "-c", "exec \"${SHELL:-sh}\""]}},
  "LabApp": {
    "news_url": null,
    "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    "extension_manager": "readonly"
  },
  "MappingKernelManager": {"default_kernel_name": "` + course.KernelName + `"}
}
`

// labDefaults are JupyterLab settings that a student may still change.
const labDefaults = `{
  "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": false},
  "@jupyterlab/extensionmanager-extension:plugin": {"enabled": false},
  "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineWrap": true, "lineNumbers": true}}
}
`

// jupyterHome returns the folder for Jupyter's settings, and its record of trusted notebooks.
func jupyterHome(cache string) (string, error) {
	return filepath.Abs(cmp.Or(os.Getenv("CRIB_JUPYTER_HOME"), cache))
}

func writeSettings(home string) error {
	dir := filepath.Join(home, "config")
	if err := ensureFile(filepath.Join(dir, "jupyter_server_config.json"), []byte(serverSettings)); err != nil {
		return err
	}
	return ensureFile(filepath.Join(dir, "labconfig", "default_setting_overrides.json"), []byte(labDefaults))
}

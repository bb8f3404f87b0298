package env

// KernelPath returns the folder that another Jupyter needs on its JUPYTER_PATH to find the kernel.
func (e *Env) KernelPath() string { return e.kernel }

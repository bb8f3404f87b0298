// Package acceptance holds only tests. They use the built command as a student
// does: from a shell, in JupyterLab, and on a JupyterHub.
package acceptance

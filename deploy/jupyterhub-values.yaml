# Values for the Helm chart Zero to JupyterHub, in a release that runs JupyterHub 5.
# Add your own settings for signing in and for HTTPS. See docs/deploying.md.
singleuser:
  # Push the image to a registry that your cluster can read, and name it here.
  image:
    name: registry.example.org/crib
    tag: "0.1.0"
  # In the image, this fills the student's workspace and then starts their server.
  cmd: jupyterhub-singleuser
  defaultUrl: /lab/tree/notebooks/00-start.ipynb
  uid: 1000
  fsGid: 1000
  memory:
    guarantee: 1G
    limit: 2G
  cpu:
    guarantee: 0.25
    limit: 2
  storage:
    capacity: 2Gi
    homeMountPath: /home/jovyan

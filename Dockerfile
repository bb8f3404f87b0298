# The whole course, ready to run with no network. See docs/deploying.md.
ARG BASE=mambaorg/micromamba:2.9.0-debian12-slim

# Jupyter, Go, and the modules that the course imports, compiled.
FROM ${BASE} AS base
USER root
SHELL ["/bin/bash", "-euo", "pipefail", "-c"]
ARG CONDA_PACKAGES="go-nocgo=1.26.3 python=3.13 jupyterlab=4.6 nbconvert-core=7 jupyterhub-base=5 tini=0.19"
RUN export MAMBA_ROOT_PREFIX=/tmp/mamba \
 && read -ra packages <<< "$CONDA_PACKAGES" \
 && micromamba create --yes --quiet --prefix /opt/conda-env --override-channels --channel conda-forge "${packages[@]}" \
 && mkdir -p /usr/share/doc/crib/conda \
 && (cd /tmp/mamba/pkgs && find . -path '*/info/licenses/*' -type f -exec cp --parents -t /usr/share/doc/crib/conda {} +) \
 && find /opt/conda-env \( -name '*.js.map' -o -name '*.a' \) -type f -delete \
 && rm -rf /tmp/mamba /opt/conda-env/go/test /root/.cache \
 && useradd --uid 1000 --create-home --shell /bin/bash jovyan \
 && install -d -o jovyan -g jovyan /work \
 && chmod 1777 /home/jovyan \
 && install -d -m 777 /opt/crib
ENV PATH=/usr/local/bin:/opt/conda-env/bin:/usr/bin:/bin:/usr/sbin:/sbin \
    LANG=C.UTF-8 \
    CGO_ENABLED=0 \
    GOTOOLCHAIN=local \
    GOMODCACHE=/opt/crib/go-mod \
    GOCACHE=/opt/crib/go-build
WORKDIR /src
COPY go.mod go.sum internal/student/env/test-only.txt ./
COPY deploy/keep-warm /usr/local/libexec/
RUN umask 000 \
 && grep -vFf test-only.txt go.mod > needed && mv needed go.mod \
 && GOFLAGS=-modcacherw go mod download \
 && go build gonum.org/v1/gonum/{mat,optimize,stat/distmv} gonum.org/v1/plot/{plotter,vg/vgimg} github.com/janpfeifer/gonb/gonbui \
 && /usr/local/libexec/keep-warm

# The kernel and its tools. No lesson reaches this stage.
FROM base AS tools
COPY internal/student/env/tools.mod internal/student/env/tools.sum ./
RUN export GOBIN=/out/bin GOFLAGS="'-ldflags=-s -w'" \
 && go install github.com/janpfeifer/gonb \
 && go install -modfile=tools.mod tool \
 && mkdir /out/licences \
 && cd "$GOMODCACHE" \
 && find . -type f \( -iname 'licen[cs]e*' -o -name 'NOTICE*' \) ! -name '*.go' -exec install -D -m 644 {} /out/licences/{} \;

FROM base AS command
COPY . .
RUN go build -buildvcs=false -ldflags='-s -w' -o /out/crib .

FROM base
COPY --from=tools /out/bin /usr/local/libexec/
COPY --from=tools /out/licences /usr/share/doc/crib/go
COPY --from=command /out/crib /usr/local/libexec/
COPY deploy/crib deploy/jupyterhub-singleuser /usr/local/bin/
COPY NOTICE /usr/share/doc/crib/
ENV CRIB_CACHE=/opt/crib/cache \
    CRIB_TOOLS=/usr/local/libexec \
    CRIB_JUPYTER=/opt/conda-env/bin/jupyter
# Any user may write the caches, since the work's owner is not known yet.
RUN umask 000 \
 && CRIB_JUPYTER_HOME=/tmp/jupyter /usr/local/libexec/crib init /tmp/trial \
 && /usr/local/libexec/keep-warm \
 && rm -rf /tmp/jupyter /tmp/trial \
 && install -d -m 755 /etc/crib /etc/crib/releases \
 && echo "export PATH=$PATH" | install -m 644 /dev/stdin /etc/profile.d/crib.sh
ENV CRIB_WORKSPACE=/work \
    HOME=/home/jovyan \
    USER=jovyan \
    SHELL=/bin/bash
USER 1000:1000
WORKDIR /work
EXPOSE 8888
ENTRYPOINT ["tini", "--"]
CMD ["crib", "lab", "--", "--ip=0.0.0.0", "--no-browser"]

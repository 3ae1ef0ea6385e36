# Built from the repository's root: docker build --file docker/Dockerfile .
FROM python:3.11-slim-trixie AS base
ENV PATH=/opt/tahqiq/bin:$PATH PYTHONUNBUFFERED=1


FROM base AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
# For the libraries that have no wheel on some platforms.
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential cmake
RUN python -m venv /opt/tahqiq
WORKDIR /source
COPY requirements.txt .
# `cpu`, or a CUDA build such as `cu130`, which brings NVIDIA's libraries with it.
ARG TORCH=cpu
RUN pip install --no-deps --constraint requirements.txt --index-url "https://download.pytorch.org/whl/$TORCH" torch
RUN pip install --requirement requirements.txt
COPY . .
RUN pip install --constraint requirements.txt .


FROM base
# The home folder is open to any user, for an operator who runs the image under another one.
RUN useradd --uid 10001 --create-home tahqiq && chmod 755 /home/tahqiq && install -d -o tahqiq -g tahqiq -m 700 /backups
COPY --from=build /opt/tahqiq /opt/tahqiq
USER 10001
ENV HOME=/home/tahqiq
WORKDIR /home/tahqiq
# PostgreSQL's programs, for `tahqiq backup` and `tahqiq restore`.
RUN tahqiq setup && rm -rf .cache
EXPOSE 8000
ENTRYPOINT ["tahqiq"]
CMD ["--help"]

FROM python:3.11-slim-trixie

# The client is for backups, and must be no older than the server in docker-compose.yml.
# Without the fonts, PNG and PDF charts show boxes for scripts other than Latin, Greek and Cyrillic.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client-17 \
        fontconfig-config fonts-noto-cjk fonts-noto-core \
    && rm -rf /var/lib/apt/lists/*

# The libraries first, so that a new version of the code does not install them again.
COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source

# A new volume takes its owner and mode from these folders.
RUN useradd --uid 10001 --create-home affectbench \
    && install --directory --owner affectbench --mode 700 /data /data/files /backups
USER 10001
WORKDIR /data
ENV AFFECTBENCH_HOME=/data PYTHONUNBUFFERED=1

EXPOSE 8000
CMD ["affectbench", "serve", "--host", "0.0.0.0"]

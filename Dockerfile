# Not run: this file has not been built, for want of a Docker engine.
FROM python:3.12-slim

RUN apt-get update \
    && apt-get install --yes --no-install-recommends libreoffice-writer-nogui tesseract-ocr tesseract-ocr-rus \
    && rm -r /var/lib/apt/lists/*

# The tested release, for the CPU. For a GPU host: --build-arg TORCH_INDEX=
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN pip install --no-cache-dir ${TORCH_INDEX:+--no-deps --index-url $TORCH_INDEX} torch==2.13.0

COPY . /source
RUN pip install --no-cache-dir "/source[all]"

# Models are downloaded on first start, into the home folder. Keep it in a volume.
RUN useradd --create-home knowqa
USER knowqa
WORKDIR /home/knowqa

EXPOSE 8000
ENTRYPOINT ["knowqa"]
CMD ["serve", "--host", "0.0.0.0"]

# Not run: this file has not been built, for want of a Docker engine.
FROM python:3.12-slim

# On ARM, pycld2 has no wheel and is compiled.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends g++ libreoffice-writer-nogui tesseract-ocr tesseract-ocr-rus \
    && rm -r /var/lib/apt/lists/*

COPY . /source
RUN pip install --no-cache-dir "/source[all]"

# Models are downloaded on first start, into the home folder. Keep it in a volume.
RUN useradd --create-home knowqa
USER knowqa
WORKDIR /home/knowqa

EXPOSE 8000
ENTRYPOINT ["knowqa"]
CMD ["serve", "--host", "0.0.0.0"]

# One image for every service; docker-compose.yml gives each its command.
FROM python:3.12-bookworm AS build
COPY . /source
RUN python -m venv /opt/parlour && /opt/parlour/bin/pip install --no-cache-dir /source

FROM python:3.12-slim-bookworm
RUN useradd --create-home --uid 10001 parlour
COPY --from=build /opt/parlour /opt/parlour
ENV PATH=/opt/parlour/bin:$PATH
USER parlour
CMD ["parlour", "--help"]

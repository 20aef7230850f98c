# One image for every service; docker-compose.yml gives each its command.
FROM python:3.12-bookworm AS build
# The libraries come first, so that a change to Parlour's own code does not fetch them again.
COPY pyproject.toml /source/
RUN python -c "import tomllib; project = tomllib.load(open('/source/pyproject.toml', 'rb')); \
print(*project['build-system']['requires'], *project['project']['dependencies'], \
*project['project']['optional-dependencies']['hall'], sep='\n')" \
    > /requirements.txt \
    && python -m venv /opt/parlour \
    && /opt/parlour/bin/pip install --no-cache-dir --requirement /requirements.txt
# It includes .git, so that the hall serves only committed files. That stays in this stage.
COPY . /source
RUN /opt/parlour/bin/pip install --no-cache-dir --no-build-isolation '/source[hall]'

FROM python:3.12-slim-bookworm
# For the runner: the sandbox, and what builds and runs the bots that are handed in.
RUN apt-get update \
    && apt-get install -y --no-install-recommends bubblewrap default-jdk-headless g++ make nodejs \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 10001 parlour && install -d -o parlour -m 700 /var/lib/parlour
COPY --from=build /opt/parlour /opt/parlour
ENV PATH=/opt/parlour/bin:$PATH PARLOUR_HOME=/var/lib/parlour
USER parlour
CMD ["parlour", "--help"]

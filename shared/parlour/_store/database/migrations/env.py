"""Alembic runs this on the connection that `migrate` gives it, within one transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()

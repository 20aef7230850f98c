"""The connection to RabbitMQ. No other package imports an AMQP library."""

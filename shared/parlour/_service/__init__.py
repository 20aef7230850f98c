"""What every service is built from: its loop, fair shares, the stores, logs and metrics."""

"""What the pages ask for, as JSON. Each service runs in a process of its own."""

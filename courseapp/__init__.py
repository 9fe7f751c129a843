"""Function Calling Deep Dive. The public Python API is `courseapp.tool_calling`."""

"""The component that gives each word its head and its relation."""

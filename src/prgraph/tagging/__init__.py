"""The component that gives each word its tag."""

"""The component that cuts running text into words."""

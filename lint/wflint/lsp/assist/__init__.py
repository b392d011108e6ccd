"""What hover and completion share: reading a half-typed file, and showing its text safely."""

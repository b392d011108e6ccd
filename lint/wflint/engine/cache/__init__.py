"""Results kept between runs. All but `outcomes` is light, as the command asks before it imports what parses."""

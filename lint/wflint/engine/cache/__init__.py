"""Results kept between runs. The command asks here before it imports anything that parses, so all of it is light."""

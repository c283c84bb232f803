image: example.org/greeter:1.0.1

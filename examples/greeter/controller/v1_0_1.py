from greeter import main

main(needs_default=lambda spec: "repeat" not in spec)

from greeter import main

main(needs_default=lambda spec: not spec.get("repeat"))

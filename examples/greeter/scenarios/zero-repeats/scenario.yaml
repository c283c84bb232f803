title: A Greeting with zero repeats still greets once
subject: greeter
proof: {1.0.0: buggy, 1.0.1: fixed}
steps:
  - apply: {apiVersion: example.com/v1, kind: Greeting, metadata: {name: plain}, spec: {word: hi}}
  - name: "control: with no repeat, the default is one"
    wait: {get: configmap/plain, like: {data: {text: hi}}}
  - apply: {apiVersion: example.com/v1, kind: Greeting, metadata: {name: never}, spec: {word: hi, repeat: 0}}
outcomes:
  buggy:
    - {get: configmap/never, like: {data: {text: hi}}}
  fixed:
    - {get: configmap/never, like: {data: {text: ""}}}

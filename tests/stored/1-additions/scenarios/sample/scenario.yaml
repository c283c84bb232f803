title: A scenario with the keys for sharing
subject: helm
proof: {3.18.5: buggy, 3.19.0: fixed}
known: {fixed: [{versions: "<3.18", kubernetes: "<1.25"}]}
requires: {real_subject: true}
matrix: {name: [one, two]}
steps:
  - {use: ../../shared/steps.yaml, id: first, name: set-up, when: "true", with: {name: (( matrix.name ))}}
  - copy: later
  - {run: helm version, dir: later}
outcomes:
  buggy: first_made.code == 422
  fixed: first_made.code == 201
cleanup:
  - delete: (( "configmap/" + matrix.name ))

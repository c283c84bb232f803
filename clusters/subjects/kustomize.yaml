kind: tool
description: Kustomize, as the program of its own. The one in kubectl has kubectl's version.
package: kustomize
default: 5.8.1

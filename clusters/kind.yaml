# The `kind` backend. Each row is VERSION: [the kind release that the image was built for, image].
# The same tag has different digests under different kind releases, so the digest is what counts.

# For kind releases that conda-forge lacks. Each file has its checksum beside it.
releases: https://github.com/kubernetes-sigs/kind/releases/download

# The node images of these versions start only on a host with cgroup v1.
needs_cgroup_v1: "<1.19"

# A new row also gives tox its environments, and the `local` backend its patch release for that minor.
# An image of the user's own gets the newest kind of these rows.
images:
  1.17.17: [0.12.0, "kindest/node:v1.17.17@sha256:e477ee64df5731aa4ef4deabbafc34e8d9a686b49178f726563598344a3898d5"]
  1.18.20: [0.15.0, "kindest/node:v1.18.20@sha256:61c9e1698c1cb19c3b1d8151a9135b379657aee23c59bde4a8d87923fcb43a91"]
  1.19.16: [0.17.0, "kindest/node:v1.19.16@sha256:476cb3269232888437b61deca013832fee41f9f074f9bed79f57e4280f7c48b7"]
  1.20.15: [0.17.0, "kindest/node:v1.20.15@sha256:a32bf55309294120616886b5338f95dd98a2f7231519c7dedcec32ba29699394"]
  1.21.14: [0.20.0, "kindest/node:v1.21.14@sha256:8a4e9bb3f415d2bb81629ce33ef9c76ba514c14d707f9797a01e3216376ba093"]
  1.22.17: [0.20.0, "kindest/node:v1.22.17@sha256:f5b2e5698c6c9d6d0adc419c0deae21a425c07d81bbf3b6a6834042f25d4fba2"]
  1.23.17: [0.22.0, "kindest/node:v1.23.17@sha256:14d0a9a892b943866d7e6be119a06871291c517d279aedb816a4b4bc0ec0a5b3"]
  1.24.17: [0.22.0, "kindest/node:v1.24.17@sha256:bad10f9b98d54586cba05a7eaa1b61c6b90bfc4ee174fdc43a7b75ca75c95e51"]
  1.25.16: [0.24.0, "kindest/node:v1.25.16@sha256:6110314339b3b44d10da7d27881849a87e092124afab5956f2e10ecdb463b025"]
  1.26.15: [0.25.0, "kindest/node:v1.26.15@sha256:c79602a44b4056d7e48dc20f7504350f1e87530fe953428b792def00bc1076dd"]
  1.27.16: [0.25.0, "kindest/node:v1.27.16@sha256:2d21a61643eafc439905e18705b8186f3296384750a835ad7a005dceb9546d20"]
  1.28.15: [0.25.0, "kindest/node:v1.28.15@sha256:a7c05c7ae043a0b8c818f5a06188bc2c4098f6cb59ca7d1856df00375d839251"]
  1.29.14: [0.27.0, "kindest/node:v1.29.14@sha256:8703bd94ee24e51b778d5556ae310c6c0fa67d761fae6379c8e0bb480e6fea29"]
  1.30.13: [0.29.0, "kindest/node:v1.30.13@sha256:397209b3d947d154f6641f2d0ce8d473732bd91c87d9575ade99049aa33cd648"]
  1.31.14: [0.31.0, "kindest/node:v1.31.14@sha256:6f86cf509dbb42767b6e79debc3f2c32e4ee01386f0489b3b2be24b0a55aac2b"]
  1.32.11: [0.31.0, "kindest/node:v1.32.11@sha256:5fc52d52a7b9574015299724bd68f183702956aa4a2116ae75a63cb574b35af8"]
  1.33.7: [0.31.0, "kindest/node:v1.33.7@sha256:d26ef333bdb2cbe9862a0f7c3803ecc7b4303d8cea8e814b481b09949d353040"]
  1.34.3: [0.31.0, "kindest/node:v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"]
  1.35.0: [0.31.0, "kindest/node:v1.35.0@sha256:452d707d4862f52530247495d180205e029056831160e22870e37e3f6c1ac31f"]
  1.36.4: [0.33.0, "kindest/node:v1.36.4@sha256:099e049362a1526b2db71494e1947aae99bd16290d7c895f2b7ea312e3cbfaed"]
  1.37.0: [0.33.0, "kindest/node:v1.37.0@sha256:a1ed56cfb0e7b93589bdf97c8cd566405a265939e3620fc4f5de89adff580ae5"]

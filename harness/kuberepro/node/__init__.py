"""Real nodes for the `local` backend, made of plain processes in Linux namespaces.

    kuberepro -- network (a bridge, the control plane, CoreDNS) -- node-N (containerd, the kubelet, kube-proxy)

Nothing inside has a route to the outside. Whatever crosses over is a socket that kuberepro's own process holds.
"""

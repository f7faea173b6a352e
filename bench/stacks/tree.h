// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// A recursive walk of a complete binary tree.
#pragma once

#ifdef __CUDA__
#define ON_DEVICE __device__
#else
#define ON_DEVICE
#endif

enum { Nodes = 255 };

typedef struct {
  int left, right, value;
} Node;
ON_DEVICE Node tree[Nodes];

ON_DEVICE int visit(int index, int key) {
  if (index < 0)
    return key;
  Node node = tree[index];
  int left = visit(node.left, key + node.value);
  return (left ^ node.value) * visit(node.right, key) + 1;
}

static void plant(Node *nodes) {
  for (int i = 0; i < Nodes; i++) {
    nodes[i].left = i < Nodes / 2 ? 2 * i + 1 : -1;
    nodes[i].right = i < Nodes / 2 ? 2 * i + 2 : -1;
    nodes[i].value = i;
  }
}

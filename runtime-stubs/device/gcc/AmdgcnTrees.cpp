// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// These take the place of newlib's, which recurse with no check. Its trees are
// not balanced, so sorted keys make one as deep as it is large.
#include <search.h>
#include <stdlib.h>

#pragma omp declare target
namespace {

/// As newlib's tsearch makes it.
struct Node {
  void *key;
  Node *left, *right;
};

using Action = void (*)(const void *, VISIT, int);

void walk(const Node *node, Action action, int depth) {
  if (!node)
    return;
  if (!node->left && !node->right)
    return action(node, leaf, depth);
  action(node, preorder, depth);
  walk(node->left, action, depth + 1);
  action(node, postorder, depth);
  walk(node->right, action, depth + 1);
  action(node, endorder, depth);
}

} // namespace

// Weak, since a program may define one of them and use the other.
extern "C" {

[[gnu::weak]] void twalk(const void *root, Action action) {
  if (action)
    walk(static_cast<const Node *>(root), action, 0);
}

// Rotations make the tree a list, so it needs no stack.
[[gnu::weak]] void tdestroy(void *root, void (*freeKey)(void *)) {
  for (auto *node = static_cast<Node *>(root); node;) {
    Node *next = node->left;
    if (next) {
      node->left = next->right;
      next->right = node;
    } else {
      next = node->right;
      freeKey(node->key);
      free(node);
    }
    node = next;
  }
}

} // extern "C"
#pragma omp end declare target

// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// The red-black trees under libstdc++'s maps and sets, whose headers leave
// these steps to the library. The header node's parent is the root, and its
// children are the first and the last node.
#include "runtime-stubs/device/libc/Names.h"

namespace warpstack::device {
struct Node {
  int isBlack;
  Node *parent;
  Node *child[2];
};
} // namespace warpstack::device

using warpstack::device::Node;

namespace {

enum Side { Left, Right };
Side opposite(Side side) { return side == Left ? Right : Left; }

bool isRed(const Node *node) { return node && !node->isBlack; }
Side sideOf(const Node *node) {
  return node->parent->child[Left] == node ? Left : Right;
}

Node *outermost(Node *node, Side side) {
  while (node->child[side])
    node = node->child[side];
  return node;
}

/// Only the header is red and its parent's parent.
bool isHeader(const Node *node) {
  return isRed(node) && node->parent->parent == node;
}

/// The header comes after the last node.
Node *neighbour(Node *node, Side side) {
  if (isHeader(node))
    return node->child[opposite(side)];
  if (node->child[side])
    return outermost(node->child[side], opposite(side));
  while (!isHeader(node->parent) && node->parent->child[side] == node)
    node = node->parent;
  return node->parent;
}

void replace(Node *node, Node *by, Node &header) {
  (node == header.parent ? header.parent : node->parent->child[sideOf(node)]) =
      by;
  if (by)
    by->parent = node->parent;
}

void attach(Node *parent, Side side, Node *child) {
  parent->child[side] = child;
  if (child)
    child->parent = parent;
}

/// Moves the node down, to that side.
void rotate(Node *node, Side side, Node &header) {
  Node *risen = node->child[opposite(side)];
  attach(node, opposite(side), risen->child[side]);
  replace(node, risen, header);
  attach(risen, side, node);
}

void mendRedPair(Node *node, Node &header) {
  while (node != header.parent && isRed(node->parent)) {
    Node *parent = node->parent, *above = parent->parent;
    Side side = sideOf(parent);
    above->isBlack = false;
    if (Node *uncle = above->child[opposite(side)]; isRed(uncle)) {
      parent->isBlack = uncle->isBlack = true;
      node = above;
      continue;
    }
    if (sideOf(node) != side)
      rotate(parent, side, header);
    above->child[side]->isBlack = true;
    rotate(above, opposite(side), header);
    break;
  }
  header.parent->isBlack = true;
}

/// The paths through `node`, which may be null, have one black node too few.
void mendShortPath(Node *node, Node *parent, Node &header) {
  while (node != header.parent && !isRed(node)) {
    Side side = parent->child[Left] == node ? Left : Right,
         far = opposite(side);
    if (isRed(parent->child[far])) {
      parent->child[far]->isBlack = true;
      parent->isBlack = false;
      rotate(parent, side, header);
    }
    Node *sibling = parent->child[far];
    if (!isRed(sibling->child[Left]) && !isRed(sibling->child[Right])) {
      sibling->isBlack = false;
      node = parent;
      parent = node->parent;
      continue;
    }
    if (!isRed(sibling->child[far]))
      rotate(sibling, far, header);
    sibling = parent->child[far];
    sibling->isBlack = parent->isBlack;
    parent->isBlack = sibling->child[far]->isBlack = true;
    return rotate(parent, side, header);
  }
  if (node)
    node->isBlack = true;
}

} // namespace

extern "C" {

Node *
WARPSTACK_DEFINES(_ZSt18_Rb_tree_incrementPSt18_Rb_tree_node_base)(Node *node) {
  return neighbour(node, Right);
}
Node *WARPSTACK_DEFINES(_ZSt18_Rb_tree_incrementPKSt18_Rb_tree_node_base)(
    Node *node) {
  return neighbour(node, Right);
}
Node *
WARPSTACK_DEFINES(_ZSt18_Rb_tree_decrementPSt18_Rb_tree_node_base)(Node *node) {
  return neighbour(node, Left);
}
Node *WARPSTACK_DEFINES(_ZSt18_Rb_tree_decrementPKSt18_Rb_tree_node_base)(
    Node *node) {
  return neighbour(node, Left);
}

void WARPSTACK_DEFINES(
    _ZSt29_Rb_tree_insert_and_rebalancebPSt18_Rb_tree_node_baseS0_RS_)(
    bool isLeft, Node *node, Node *parent, Node &header) {
  *node = {false, parent, {nullptr, nullptr}};
  Side side = isLeft ? Left : Right;
  if (parent == &header) {
    header.parent = header.child[Left] = header.child[Right] = node;
  } else {
    parent->child[side] = node;
    if (header.child[side] == parent)
      header.child[side] = node;
  }
  mendRedPair(node, header);
}

Node *
WARPSTACK_DEFINES(_ZSt28_Rb_tree_rebalance_for_erasePSt18_Rb_tree_node_baseRS_)(
    Node *node, Node &header) {
  // A node with two children gives its place to the next, which has at most
  // one.
  Node *lifted = node->child[Left] && node->child[Right]
                     ? outermost(node->child[Right], Left)
                     : node;
  Node *orphan = lifted->child[lifted->child[Left] ? Left : Right];
  Node *parent = lifted->parent == node ? lifted : lifted->parent;
  bool wasBlack = lifted->isBlack;
  replace(lifted, orphan, header);
  if (lifted != node) {
    replace(node, lifted, header);
    attach(lifted, Left, node->child[Left]);
    attach(lifted, Right, node->child[Right]);
    lifted->isBlack = node->isBlack;
  }
  if (wasBlack)
    mendShortPath(orphan, parent, header);
  for (int side = Left; side <= Right; ++side)
    if (header.child[side] == node)
      header.child[side] =
          header.parent ? outermost(header.parent, Side(side)) : &header;
  return node;
}

} // extern "C"
